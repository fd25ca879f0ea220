toolMiddleware: true
