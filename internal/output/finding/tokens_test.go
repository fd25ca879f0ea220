package finding

import (
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	form := func(source string) string { return Tokens([]byte(source)) }
	plain := form("send(a, b)")
	if form("send( // now\r\n\ta,\r\n\tb,\r\n)\r\n") != plain {
		t.Error("layout and comments change the form")
	}
	if !strings.Contains(form("package p\n\nfunc f() { send(a, b) }"), plain) {
		t.Error("the form of a file lacks that of its statement")
	}
	for _, other := range []string{"resend(a, b)", "send(ab)", "send(b, a)", `send("a", b)`} {
		if strings.Contains(form(other), plain) {
			t.Errorf("%s passes for send(a, b)", other)
		}
	}
}
