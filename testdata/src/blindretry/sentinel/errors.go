package sentinel

import "errors"

var (
	ErrCardExpired       = errors.New("card expired")
	ErrUnavailable       = errors.New("till unavailable")
	ErrInvalidConnection = errors.New("invalid connection")
)
