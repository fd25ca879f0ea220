package ir

// Code returns the tables of a unit.
func (u *Unit) Code() *code { return &u.code }
