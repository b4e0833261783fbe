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

// It gives its controls no names that a screen reader could say, and a keyboard no way to scroll its examples.
new MutationObserver(() => {
  for (const example of root.querySelectorAll("pre:not([tabindex])")) example.setAttribute("tabindex", "0");
  for (const control of root.querySelectorAll(":is(input, select, textarea):not([aria-label], [id])")) {
    const row = control.closest("tr");
    control.setAttribute("aria-label", row?.dataset.paramName ?? row?.dataset.propertyName ?? gettext("Request"));
  }
}).observe(root, { childList: true, subtree: true });
