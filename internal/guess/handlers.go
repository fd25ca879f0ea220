package guess

import "github.com/retrylint/retrylint/internal/site"

var (
	moneyHarms   = custom("moneyHarms")
	messageHarms = custom("messageHarms")
	eventHarms   = custom("eventHarms")

	harmCostsMoney = define("handler.money", site.ByMessage,
		"the write moves money or places an order", "harm: under writes in the configuration")
	harmReachesPerson = define("handler.message", site.ByMessage,
		"the write sends a message", "harm: under writes in the configuration")
	harmIsAnEvent = define("handler.event", site.ByMessage,
		"the write publishes an event, whose consumers must expect it twice", "harm: under writes in the configuration")
)

// CostsMoney fires for the harm of a write that moves money or places an order.
func (g *Guesser) CostsMoney(harm string) Hit {
	return g.fire(harmCostsMoney, harm, moneyHarms.In(harm))
}

// SendsMessage fires for the harm of a write that sends a message.
func (g *Guesser) SendsMessage(harm string) Hit {
	return g.fire(harmReachesPerson, harm, messageHarms.In(harm))
}

// PublishesEvent fires for the harm of a write that publishes an event.
func (g *Guesser) PublishesEvent(harm string) Hit {
	return g.fire(harmIsAnEvent, harm, eventHarms.In(harm))
}
