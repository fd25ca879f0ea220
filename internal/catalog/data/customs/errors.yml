# an error about an answer, and not about the request
garbledAnswers: [decod*, undecodable, unmarshal*, response, reply, checksum, json, xml]
# the words of a permanent error that any call can meet
generalErrors: [err, error, invalid, bad, request, input, argument, credentials, token, api, key, auth, authentication,
  failed, unauthorized, unauthorised, unauthenticated, forbidden, permission, access, denied, validation, unprocessable,
  entity, permanent]
# a call that presents a password, which repeated failures can lock
signIns: [login, log in, logon, sign in, signin, authenticate]
