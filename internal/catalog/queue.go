package catalog

// A Queue describes a framework that retries by running a handler again with the same message.
type Queue struct {
	Name string `yaml:"name"` // completes "is run again by ..."

	// Messages are the types by which a handler is known: it takes one, or is a loop that receives them.
	Messages []string `yaml:"messages"`
	// Methods are the methods of a handler's interface. One that returns a type of the library's needs no message.
	Methods []string `yaml:"methods"`
	// Takes are the calls that return the next item, where that has no type of its own.
	Takes []string `yaml:"takes"`
	// Registers are the functions that make a handler of any function that they are given.
	Registers []string `yaml:"registers"`
	// Names are the functions that register a handler under a name, given as their last two arguments.
	Names []string `yaml:"names"`
	// Handlers are functions that are handlers, and interface methods whose implementations are.
	Handlers []string `yaml:"handlers"`

	Returns    bool     `yaml:"returns"`    // an error that the handler returns asks for another run
	Requeues   []string `yaml:"requeues"`   // so do these fields of its result, if they are set
	Answers    []Answer `yaml:"answers"`    // the first that a run makes counts
	Unanswered bool     `yaml:"unanswered"` // a message that gets no answer comes back
	// Stops are the sentinels, functions and types by which a returned error ends the runs, wrapped or not.
	Stops []string `yaml:"stops"`
	// Filters are the middleware and the fields by which an error can be stopped outside the handler.
	Filters []string `yaml:"filters"`
	// Reconciles marks a controller, which runs its handler again after a success too.
	Reconciles bool `yaml:"reconciles"`

	Defaults Settings `yaml:"defaults"` // of the limit and the pause; what the broker decides is left out
	Limits   []Option `yaml:"limits"`   // the functions, and fields named "Type.Field", that set the count
	// Broker is set if the limit can be a setting of the broker, which no code shows.
	Broker bool `yaml:"broker"`

	Counts  []string `yaml:"counts"`  // the functions and fields that give the number of earlier runs
	Numbers []string `yaml:"numbers"` // those that give the number of this run, from 1
	Resets  []string `yaml:"resets"`  // the calls that start the count again
	Changes []string `yaml:"changes"` // the other functions and fields whose value is new on each run

	ID     MessageID `yaml:"id"`
	Remedy string    `yaml:"remedy"` // tells a user how to end the runs after a hopeless failure
	// Stop is the code for that: an error that is made of @err, or else a statement. In it @msg is the message,
	// @ctx the context, and ${import/path} that package's name in the file.
	Stop     string `yaml:"stop"`
	Limiting string `yaml:"limiting"` // tells a user how to limit the runs
}

// A Reply is what an answer tells the queue.
type Reply string

// The replies.
const (
	Again  Reply = "again"  // run the handler again
	Done   Reply = "done"   // the work is done
	Reject Reply = "reject" // it cannot be done, so drop the message
	Manual Reply = "manual" // take no reply from what the handler returns
)

// An Answer is a call by which a handler tells the queue what is to become of its message.
type Answer struct {
	Names []string `yaml:"names"`
	Reply Reply    `yaml:"reply"`

	If        int  `yaml:"if"`        // the argument that must be true, or else the reply is Reject
	Delay     int  `yaml:"delay"`     // the argument that is the pause
	Paced     bool `yaml:"paced"`     // the queue chooses the pause; with neither, there is none
	Uncounted bool `yaml:"uncounted"` // the run does not count towards the limit
	// Stalls marks an answer that does not advance the count which the handler can read.
	Stalls bool `yaml:"stalls"`
	// Slower is the method to call in its place for a pause, for an answer that has none.
	Slower string `yaml:"slower"`
}

// A MessageID is what stays the same on every run for one message, and differs between messages.
type MessageID struct {
	Name string `yaml:"name"` // for people: "the task's ID"
	// Code is a Go expression of type string, written as [Queue.Stop] is.
	Code string `yaml:"code"`
	// Helper is the declaration of the function that Code calls, if it needs one. In it @type is the message's type.
	Helper string `yaml:"helper"`
	// Optional is set if a publisher may leave it empty.
	Optional bool `yaml:"optional"`
}

// OwnQueue stands for the queue, the outbox or the sweep of a handler that a directive marks.
var OwnQueue = &Library{Name: "own queue", Queue: &Queue{
	Name: "its queue", Returns: true, ID: MessageID{Name: "the message's own ID"},
	Remedy: "record the failure and return nil",
}}

func (q *Queue) validate(at place) {
	for _, list := range []struct {
		field    string
		patterns []string
	}{
		{"messages", q.Messages}, {"methods", q.Methods}, {"takes", q.Takes}, {"registers", q.Registers},
		{"names", q.Names}, {"handlers", q.Handlers}, {"requeues", q.Requeues}, {"stops", q.Stops}, {"filters", q.Filters},
		{"counts", q.Counts}, {"numbers", q.Numbers}, {"resets", q.Resets}, {"changes", q.Changes},
	} {
		at.field(list.field).patterns(list.patterns)
	}
	for i, answer := range q.Answers {
		at.item("answers", i).names(answer.Names)
		oneOf(at.item("answers", i).field("reply"), answer.Reply, Again, Done, Reject, Manual)
	}
	q.Defaults.validate(at.field("defaults"))
	for i, limit := range q.Limits {
		limit.validate(at.item("limits", i))
	}
}
