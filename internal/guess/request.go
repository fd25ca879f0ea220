package guess

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

var (
	plumbing   = custom("plumbing")
	addresses  = custom("addresses")
	queryVerbs = custom("queryVerbs")
	stateVerbs = custom("stateVerbs")
	actions    = custom("actions")
	hooks      = custom("hooks")
	moneyVerbs = custom("moneyVerbs")
	moneyNouns = custom("moneyNouns")
)

var (
	requestHarmless = define("request.harmless", site.ByName, "it is a query, a login, an upload or the setting of a state", declare)
	requestPatch    = define("request.patch", site.ByName, "the PATCH sets fields, which does no harm twice", declare)
	requestUnkept   = define("request.unkept", site.ByName, "the service keeps nothing of a request", declare)
	requestAsks     = define("request.asks", site.ByName, "nothing says that the POST creates something", declare)
	requestWebhook  = define("request.webhook", site.ByName, "the request is a webhook, which may come twice by custom", declare)
	requestPlumbing = define("request.plumbing", site.ByName, "the function sends what its caller chooses", declare)
	requestPassedOn = define("request.passed-on", site.ByThreshold, "the caller chooses what the request does", declare)
)

// A Request is what can be read off a POST or a PATCH. Its names are those of functions, the innermost first.
type Request struct {
	BesidePut bool // the function that names its method names PUT too

	Path     string
	Choosers []string // those that choose its method or its path
	Carriers []string // those that only pass it on
	Caller   string   // the one that calls them all, if any
}

func (r Request) anyChooser(holds func(short string) bool) bool {
	return slices.ContainsFunc(r.Choosers, func(name string) bool { return holds(lastName(name)) })
}

// Plumbing fires for a function, such as doRequest, whose name says nothing of what it sends.
func (g *Guesser) Plumbing(short string) Hit {
	return g.fire(requestPlumbing, short, saysOnly(short, plumbing(), nil))
}

// AddressParam fires for a parameter that says where a request goes.
func (g *Guesser) AddressParam(name string) Hit {
	return g.fire(requestPlumbing, name, addresses.Ends(name))
}

// RequestHarm returns what it costs to repeat a request, or "" if it is harmless. It fires unless the cost is SomeHarm.
func (g *Guesser) RequestHarm(r Request) (string, Hit) {
	segment := LastSegment(r.Path)
	harm, byPath := g.pathHarm(r.Path, segment)
	if harm == "" && multiplexers.In(segment) {
		// The path serves every operation, so the one that names it does not choose the request.
		if named, byName := g.firstHarm(append(slices.Clip(r.Choosers), r.Caller)); named != "" {
			return named, byName
		}
	}
	if hit := g.fire(requestHarmless, r.Path, g.isHarmlessPath(r.Path, segment, harm != "")); hit.Fired() {
		return "", hit
	}
	if named, byName := g.firstHarm(r.Choosers); named != "" {
		return named, byName
	}
	if r.BesidePut && isPlural(segment) {
		// A function that updates by PUT, and posts to the collection otherwise, creates with the POST whatever its name.
		return cmp.Or(harm, SomeHarm), byPath
	}
	for _, name := range r.Choosers {
		// A setter of one thing says nothing of a request that adds to a collection of others.
		setsOther := harm != "" && amenders.Starts(lastName(name)) && isPlural(segment) && strings.HasSuffix(r.Path, segment) &&
			!(catalog.List{strings.TrimSuffix(strings.ToLower(segment), "s") + "*"}).In(lastName(name))
		if hit := g.fire(requestHarmless, name, !setsOther && g.isHarmlessName(lastName(name), harm != "")); hit.Fired() {
			return "", hit
		}
	}
	return cmp.Or(harm, SomeHarm), byPath
}

func (g *Guesser) firstHarm(names []string) (string, Hit) {
	for _, name := range names {
		if harm, hit := g.Harm(lastName(name)); harm != "" {
			return harm, hit
		}
	}
	return "", Hit{}
}

// pathHarm is Harm for a path: a verb, the method of an API such as chat.postMessage, or a collection.
func (g *Guesser) pathHarm(path, segment string) (string, Hit) {
	if moneyVerbs.Is(segment) && moneyNouns.In(path) {
		if hit := g.fire(effectPayment, path, true); hit.Fired() {
			return chargeHarm, hit
		}
	}
	names := []string{segment, strings.ReplaceAll(segment, ".", " ")}
	// A POST to one member of a collection adds nothing to it.
	if !isPlural(segment) || !strings.HasSuffix(path, "/\x00") {
		singular := strings.TrimSuffix(lastName(segment), "s")
		if g.words.Harmless.Starts(segment) || g.words.Harmless.Ends(segment) {
			singular = ""
		}
		names = append(names, "create "+singular)
	}
	harm, hit := g.firstHarm(names)
	if harm != "" {
		hit.Subject = path
	}
	return harm, hit
}

// isHarmlessPath holds for a path that ends in a harmless word, or leads through a query.
func (g *Guesser) isHarmlessPath(path, segment string, endsInHarm bool) bool {
	segments := strings.Split(path, "/")
	if endsInHarm {
		return slices.ContainsFunc(segments, queryVerbs.Is)
	}
	harmless := g.words.Harmless
	return harmless.Starts(segment) || harmless.Ends(segment) || stateVerbs.Is(segment) ||
		slices.ContainsFunc(segments, g.words.Reads.Is)
}

// isHarmlessName holds for a function that shows its request to be harmless. Only a query or a setter overrules a path.
func (g *Guesser) isHarmlessName(short string, pathHarms bool) bool {
	if pathHarms && !queryVerbs.Starts(short) && !setters.Starts(short) {
		return false
	}
	harmless := g.words.Harmless
	return harmless.Starts(short) || stateVerbs.Is(short) || harmless.In(short) && !creators.Starts(short)
}

// Webhook fires for a request that delivers a webhook.
func (g *Guesser) Webhook(r Request) Hit {
	return g.fire(requestWebhook, r.Path, hooks.In(r.Path) || slices.ContainsFunc(r.Choosers, hooks.In))
}

// PlainPatch fires for a PATCH of which nothing says that it adds to a thing.
func (g *Guesser) PlainPatch(r Request) Hit {
	return g.fire(requestPatch, r.Path, !accumulators.In(LastSegment(r.Path)) && !r.anyChooser(accumulators.In))
}

// OnlyAsks fires for a POST that lacks the sign that would make it a write: at a service that keeps
// nothing, or through a client, which repeats every request, of which many only ask.
func (g *Guesser) OnlyAsks(r Request, byClient bool) Hit {
	segment := LastSegment(r.Path)
	creates := creators.In(segment) || r.anyChooser(creators.Starts)
	if effectless.In(r.Path) || slices.ContainsFunc(slices.Concat(r.Choosers, r.Carriers), effectless.In) {
		return g.fire(requestUnkept, r.Path, !creates)
	}
	// A function such as sendSignedPOST says how it talks, and not what about.
	sends := func(short string) bool { return (senders.Starts(short) || sendings.In(short)) && !protocol.Ends(short) }
	acts := isPlural(segment) || actions.In(segment) || r.anyChooser(actions.Starts) || r.anyChooser(sends)
	return g.fire(requestAsks, r.Path, byClient && !creates && !acts)
}

// PassedOnPath fires for a path that ends in a parameter, and says too little before it to tell what is done.
func (g *Guesser) PassedOnPath(path string) Hit {
	open := path == "" || strings.HasSuffix(path, "\x00")
	return g.fire(requestPassedOn, path, open && len(catalog.Split(path)) < 2)
}

func isPlural(word string) bool {
	stem, plural := strings.CutSuffix(word, "s")
	return plural && (stem == "" || !strings.ContainsAny(stem[len(stem)-1:], "sui"))
}

// LastSegment returns the last part of a path that has a word in it, without the name of a format.
func LastSegment(path string) string {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		segment = strings.TrimSuffix(strings.TrimSuffix(segment, ".json"), ".xml")
		if strings.ContainsFunc(segment, unicode.IsLetter) {
			return strings.Trim(segment, "\x00")
		}
	}
	return ""
}
