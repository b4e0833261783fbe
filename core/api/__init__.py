"""What all API calls share: keys, scopes, errors, paging and the OpenAPI document."""
