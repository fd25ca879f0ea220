package ruletest

import "testing"

func TestSDKs(t *testing.T) {
	if *only != "..." {
		t.Skip("is not in testdata/src")
	}
	t.Parallel()
	checkWants(t, copyOf(t, project+"/testdata/sdks"))
}
