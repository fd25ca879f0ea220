package guess

import "testing"

func TestPolarity(t *testing.T) {
	for want, names := range map[[2]bool][]string{
		{true, true}:  {"isTransient", "shouldRetry", "RetryIf", "isNotPermanent", "isRetryableNotFound"},
		{false, true}: {"isPermanent", "IsNonRetryable", "isNotTransient", "noRetry", "stopRetrying", "isPermanentOrNotFound", "unrecoverable"},
		{true, false}: {"isTimeout", "check", ""},
	} {
		for _, name := range names {
			if transient, known := polarity(name); [2]bool{transient, known} != want {
				t.Errorf("%s: transient %t and known %t, want %v", name, transient, known, want)
			}
		}
	}
}
