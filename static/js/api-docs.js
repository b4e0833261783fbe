/** Swagger UI on this site's own document. */

const root = /** @type {HTMLElement} */ (document.getElementById("api-docs"));

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: root,
  url: root.dataset.url,
  validatorUrl: null, // it would send the document to another host
  defaultModelsExpandDepth: -1,
  tryItOutEnabled: true,
  syntaxHighlight: false, // its colours are too faint
});
