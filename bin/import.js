// Code from V8's cache cannot use `import()`, which a pass plugin needs.
module.exports = (url) => import(url);
