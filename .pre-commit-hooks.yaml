- id: acclower-check
  name: acclower check
  description: Checks the OpenACC directives of the whole program.
  entry: acclower check
  args: [.]
  language: node
  language_version: system
  files: (?i)\.([ch]|cc|hh|[ch]pp|[ch]xx|f(90|95|03|08|18|77|or|tn|pp)?|inc)$
  # A change to one file can break a call in another.
  pass_filenames: false
