# How Go code customarily names the parts of a request and of its answer. Package guess reads these lists.

# a field or a getter, in one word, that holds an HTTP status
statusMembers: [status, statuscode, httpstatus, httpstatuscode, httpcode, code]
