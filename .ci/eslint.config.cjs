// scripts/lint installs these packages outside the checkout, and names their folder in NODE_PATH.
module.exports = [
  require("@eslint/js").configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: require("globals").browser } },
];
