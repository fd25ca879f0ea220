# Types of the parameters that make a function the handler of one request. Their paths have no major version.
requests:
  - net/http.ResponseWriter
  - github.com/gin-gonic/gin.Context
  - github.com/labstack/echo.Context
  - github.com/gofiber/fiber.Ctx
  - github.com/valyala/fasthttp.RequestCtx
  - connectrpc.com/connect.Request

# How the functions and methods of sync/atomic begin that change a number and tell of its value.
atomics: [add, compare and swap]
