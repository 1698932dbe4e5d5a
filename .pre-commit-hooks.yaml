- id: acclower-check
  name: acclower check
  description: Checks the OpenACC directives of the whole program.
  entry: scripts/hook.js check
  args: [.]
  language: script
  files: (?i)\.([ch]|cc|hh|[ch]pp|[ch]xx|f(90|95|03|08|18|77|or|tn|pp)?|inc)$
  # A change to one file can break a call in another.
  pass_filenames: false
