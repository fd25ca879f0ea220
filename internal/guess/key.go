package guess

import (
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

const (
	listKeys       = "keyArg or keyField under writes, or catalog.words.keys, in the configuration"
	listIdentities = "catalog.words.identities in the configuration"
)

var (
	deliveryHeaders = custom("deliveryHeaders")
	parties         = custom("parties")
	uniqueColumns   = custom("uniqueColumns")
)

var (
	keyName     = define("key.name", site.ByName, "the server deduplicates by this", listKeys)
	keyDelivery = define("key.delivery", site.ByName, "the receiver deduplicates by this header", listKeys)
	keyCoarse   = define("key.coarse-time", site.ByThreshold, "the time is the same in every attempt", "a key that holds no time")
	keyParty    = define("key.party", site.ByName, "the ID is that of another thing than the write creates", listIdentities)
	keyText     = define("key.text", site.ByMessage, "a key is written into this text", listKeys)
	keySetter   = define("key.setter", site.ByName, "the call gives a request its key", listKeys)
	keyTable    = define("key.table", site.ByName, "the value is the name of a key, and no key", listKeys)
	keyIdentity = define("key.identity", site.ByName, "this identifies the thing that the write creates", listIdentities)
	keyColumn   = define("key.column", site.ByName, "the table refuses a second row with this column", listIdentities)
	keyUpsert   = define("key.upsert", site.ByName, "with this option a second creation finds the first", declare)
	keyConflict = define("key.conflict", site.ByName, "the server refuses to create the thing a second time", declare)
)

// KeyName fires for a header, a field or a parameter that holds an idempotency key.
func (g *Guesser) KeyName(name string) Hit {
	const shortest, longest = 5, 48
	if len(name) < shortest || len(name) > longest {
		return Hit{}
	}
	// Only a header has a hyphen. A field named WebhookID is that of a subscription.
	if strings.Contains(name, "-") && deliveryHeaders.Ends(name) {
		return g.fire(keyDelivery, name, true)
	}
	return g.fire(keyName, name, g.words.Keys.Ends(name) || g.words.Keys.In(name) && keyNouns.Ends(name))
}

// KeyInText fires for a URL or a body that names a key.
func (g *Guesser) KeyInText(text string) Hit { return g.fire(keyText, text, g.words.Keys.In(text)) }

// KeySetter fires for a function such as WithIdempotencyKey.
func (g *Guesser) KeySetter(short string) Hit {
	return g.fire(keySetter, short, keySetters.Starts(short) && g.KeyName(short).Fired())
}

// NameOfKey fires for the value of a key's field that is itself a key's name, as in a table of column names.
func (g *Guesser) NameOfKey(text string) Hit {
	return g.fire(keyTable, text, keyNouns.Ends(text) && g.words.Keys.Starts(text))
}

// IdentityField fires for a field that identifies the thing that a payload of the named type creates.
func (g *Guesser) IdentityField(name, payload string) Hit {
	if g.words.Identities.Is(name) {
		return g.fire(keyIdentity, name, true)
	}
	words := catalog.Split(name)
	return g.fire(keyIdentity, name, len(words) == 2 && words[1] == "id" && slices.Contains(catalog.Split(payload), words[0]))
}

// IdentityParam fires for a parameter that identifies the thing that a function creates.
func (g *Guesser) IdentityParam(name, short string) Hit {
	// Unless the function creates the thing, a bare ID is that of its customer or its account.
	bare := name == "id" || name == "uid"
	return g.fire(keyIdentity, name, g.words.Identities.Is(name) && (!bare || strings.HasPrefix(short, "Create")))
}

// Party fires for a part of a payload, given by its names, that the operation refers to and does not create.
func (g *Guesser) Party(part, operation string) Hit {
	return g.fire(keyParty, part, parties.Ends(part) && !Mentions(operation, part))
}

// Mentions reports whether the name or the path of an operation holds the last word of another name, or its plural.
func Mentions(operation, name string) bool {
	words := catalog.Split(name)
	if len(words) == 0 {
		return false
	}
	last := strings.TrimSuffix(words[len(words)-1], "s")
	return slices.ContainsFunc(catalog.Split(operation), func(word string) bool { return strings.TrimSuffix(word, "s") == last })
}

// CoarseTime fires for a moment that is cut down to a multiple of so long a time.
func (g *Guesser) CoarseTime(unit time.Duration) Hit {
	return g.fire(keyCoarse, unit.String(), unit >= time.Hour)
}

// UniqueColumn fires for a column of an INSERT that is likely to be unique.
func (g *Guesser) UniqueColumn(column string) Hit {
	return g.fire(keyColumn, column, g.words.Identities.Is(column) || uniqueColumns.Ends(column))
}

// Upsert fires for an option that makes a creation harmless to repeat.
func (g *Guesser) Upsert(name string) Hit { return g.fire(keyUpsert, name, upserts.Is(name)) }

// ConflictTest fires for a call that asks whether a thing exists already.
func (g *Guesser) ConflictTest(text string) Hit {
	return g.fire(keyConflict, text, conflicts.Ends(text))
}
