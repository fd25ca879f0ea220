package classifier

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A predicate is a func(err error) bool in the making. It holds if any of its terms does.
type predicate struct {
	*edit.Fix
	index              *Index
	names, body, terms []string
}

// as adds a term that holds for an error of a type, if more does too. In more, @ stands for that error.
func (p *predicate) as(name, kind, more string) {
	for base, i := name, 2; slices.Contains(p.names, name) || p.Pass.Pkg.Scope().Lookup(name) != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	p.names, p.body = append(p.names, name), append(p.body, "var "+name+" "+kind)
	p.terms = append(p.terms, "$errors.As(err, &"+name+")"+strings.ReplaceAll(more, "@", name))
}

// asNamed is as for each form in which a declared type is returned.
func (p *predicate) asNamed(name *types.TypeName, more string) {
	for i, t := range p.index.forms(name) {
		p.as(variableFor(name.Name())+strings.Repeat("Ptr", i), p.Type(t), more)
	}
}

func (p *predicate) asSQLState(test string) {
	p.as("sqlErr", "interface{ SQLState() string }", " && ("+test+")")
}

func (p *predicate) is(sentinels ...types.Object) {
	p.terms = append(p.terms, matches(p.Fix, sentinels, "err")...)
}

// declare adds the function to the package, and returns the name that it gets.
func (p *predicate) declare(name, doc string) string {
	result := "return " + cmp.Or(strings.Join(p.terms, " ||\n"), "false")
	return p.Helper(name, "// "+name+" "+doc+"\n"+edit.Block("func "+name+"(err error) bool", append(p.body, result)...))
}

// writePermanent adds the classifier of some errors to the package, and returns the name that it gets.
func (x *Index) writePermanent(r *attempt.Retry, name string, e *Errors) string {
	f := r.Fix
	p := &predicate{Fix: f, index: x}
	if e.grpc {
		p.body = []string{grpcCodes}
	}
	sentinels, kinds := x.hopeless(e)
	for _, obj := range kinds {
		more := ""
		if response, status := x.statusOf(obj.(*types.TypeName)); response != "" {
			more = " && @" + response + " != nil && " + Refused(r, "@"+status)
		} else if status != "" {
			more = " && " + Refused(r, "@"+status)
		}
		p.asNamed(obj.(*types.TypeName), more)
	}
	if e.flattens(f) && !slices.ContainsFunc(kinds, func(obj types.Object) bool { return obj.Name() == statusError(f) }) {
		p.as("statusErr", "*"+statusError(f), " && "+Refused(r, "@.code"))
	}
	if x.postgres(e) {
		p.asSQLState(`$strings.HasPrefix(@.SQLState(), "22") || $strings.HasPrefix(@.SQLState(), "42")`)
	}
	if e.smtp {
		p.as("reply", "*${net/textproto}.Error", " && @.Code >= 500")
	}
	p.is(sentinels...)
	if e.noRows {
		p.terms = append(p.terms, "$errors.Is(err, ${database/sql}.ErrNoRows)")
	}
	if e.files {
		p.terms = append(p.terms, "$errors.Is(err, $os.ErrPermission)")
	}
	if !e.grpc && len(p.terms) == 0 {
		f.Abandon()
	}
	return p.declare(name, "reports whether err is a failure that another attempt cannot cure.")
}

var grpcCodes = strings.NewReplacer("status.", "${google.golang.org/grpc/status}.", "codes.", "${google.golang.org/grpc/codes}.").Replace(
	`switch status.Code(err) {
case codes.InvalidArgument, codes.NotFound, codes.PermissionDenied, codes.Unauthenticated,
	codes.FailedPrecondition, codes.OutOfRange, codes.Unimplemented:
	return true
}`)

// variableFor returns "apiErr" for "APIError".
func variableFor(typeName string) string {
	words := slices.DeleteFunc(catalog.Split(typeName), func(word string) bool { return word == "err" || word == "error" })
	if len(words) == 0 {
		words = []string{"api"}
	}
	return camel(append(words, "err"))
}

func camel(words []string) string {
	name := words[0]
	for _, word := range words[1:] {
		first, size := utf8.DecodeRuneInString(word)
		name += string(unicode.ToUpper(first)) + word[size:]
	}
	return name
}
