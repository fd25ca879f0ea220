package ir

// AsCallee returns a function as a call of it would name it.
func (f *Func) AsCallee() *Callee {
	sig := &Type{Kind: Signature, Vars: f.Params, Returns: f.Results, unit: f.unit}
	if f.Method {
		sig.Vars = f.Params[1:]
	}
	return &Callee{Pkg: f.unit.Path, Name: f.Name, Method: f.Method,
		unit: f.unit, symbol: f.unit.Path + "." + f.Name, signature: sig}
}
