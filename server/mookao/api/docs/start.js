// With no validatorUrl, Swagger UI would send the spec to its makers' site.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", deepLinking: true, validatorUrl: null });
