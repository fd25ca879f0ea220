// Proof runs its handlers under a real JetStream server and under Temporal's test environment. The till
// loses its first answer to each rider after it has taken the fare, and refuses one rider's card.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"

	"example.com/queues/till"
)

const expired = "cy"

var riders = []string{"ann", "bo", expired}

type books struct {
	sync.Mutex
	requests, charges map[string]int
	keys              map[string]bool
}

func (b *books) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.Lock()
	defer b.Unlock()
	body, _ := io.ReadAll(r.Body)
	rider, key := string(body), r.Header.Get("Idempotency-Key")
	b.requests[rider]++
	if rider == expired {
		w.WriteHeader(http.StatusPaymentRequired)
		return
	}
	if key == "" || !b.keys[key] {
		b.charges[rider]++
		b.keys[key] = true
	}
	if b.requests[rider] == 1 {
		w.WriteHeader(http.StatusGatewayTimeout)
	}
}

func main() {
	run("JetStream", deliver)
	run("Temporal", execute)
	fmt.Println("SQLite: billed", bill())
}

func run(name string, queue func(*Office)) {
	b := &books{requests: map[string]int{}, charges: map[string]int{}, keys: map[string]bool{}}
	office := httptest.NewServer(b)
	queue(&Office{&till.Client{URL: office.URL}})
	office.Close()
	fmt.Printf("%s: charges %d and %d, tries of the expired card %d\n", name, b.charges["ann"], b.charges["bo"], b.requests[expired])
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// deliver publishes a message for each rider, and has the server deliver them until it has none left.
func deliver(o *Office) {
	dir := must(os.MkdirTemp("", "stream"))
	defer os.RemoveAll(dir)
	broker := must(server.NewServer(&server.Options{JetStream: true, StoreDir: dir, DontListen: true}))
	broker.Start()
	defer broker.Shutdown()
	if !broker.ReadyForConnections(time.Minute) {
		log.Fatal("the server has not started")
	}
	conn := must(nats.Connect("", nats.InProcessServer(broker)))
	defer conn.Close()

	ctx, js := context.Background(), must(jetstream.New(conn))
	stream := must(js.CreateStream(ctx, jetstream.StreamConfig{Name: "fares", Storage: jetstream.MemoryStorage}))
	consumer := must(stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: "office", MaxDeliver: 4}))
	for _, rider := range riders {
		must(js.Publish(ctx, "fares", []byte(rider)))
	}
	for {
		for msg := range must(consumer.Fetch(1, jetstream.FetchMaxWait(100*time.Millisecond))).Messages() {
			o.Handle(msg)
		}
		if info := must(consumer.Info(ctx)); info.NumPending == 0 && info.NumAckPending == 0 {
			return
		}
	}
}

// execute runs one workflow that takes each rider's fare.
func execute(o *Office) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(sdklog.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	env.SetTestTimeout(time.Minute)
	env.RegisterActivity(o.Take)
	env.ExecuteWorkflow(travelAll)
}

// bill closes a day while another connection writes once.
func bill() []string {
	dir := must(os.MkdirTemp("", "ledger"))
	defer os.RemoveAll(dir)
	db := must(sql.Open("sqlite", filepath.Join(dir, "fares.db")+"?_pragma=journal_mode(wal)"))
	defer db.Close()
	must(db.Exec("CREATE TABLE fares (rider TEXT, billed INTEGER); INSERT INTO fares VALUES ('ann', 0), ('bo', 0)"))
	return must(closeDay(context.Background(), db, sync.OnceFunc(func() { must(db.Exec("UPDATE fares SET billed = -1")) })))
}
