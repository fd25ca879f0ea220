package guess

import (
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

// Guesses about the retries of a whole request.
var (
	sharedBudget = define("budget.counter", site.ByName, "it draws on a counter that retries share", "another name")
	rpcServer    = define("budget.rpc", site.ByName, "the type serves gRPC, so its methods are handlers", "another name")

	sharedBudgets = custom("sharedBudgets")
)

// SharedBudget judges a callee, or the type of an argument.
func (g *Guesser) SharedBudget(name string) Hit {
	return g.fire(sharedBudget, name, sharedBudgets.In(name))
}

// RPCServer judges an embedded type. Generated gRPC code has each server embed its UnimplementedXServer.
func (g *Guesser) RPCServer(name string) Hit {
	return g.fire(rpcServer, name, strings.HasPrefix(name, "Unimplemented") && strings.HasSuffix(name, "Server"))
}
