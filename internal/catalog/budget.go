package catalog

import _ "embed"

//go:embed data/budget/requests.yml
var budgetData []byte

// Budget returns what is needed to add up the retries of one request.
var Budget = lazily[*BudgetData](budgetData)

// BudgetData is the content of data/budget/requests.yml, which explains the fields.
type BudgetData struct {
	Requests []string
	Atomics  List
}
