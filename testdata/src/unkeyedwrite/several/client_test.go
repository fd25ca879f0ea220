package several

var _ func(*Shop, string) error = (*Shop).refund
