package shapes

import (
	"net/http"
	"os"
	"strings"
	"time"
)

func deliver(method, url string) (err error) {
	for attempt := range 3 {
		var req *http.Request
		if req, err = http.NewRequest(method, url, strings.NewReader("{}")); err != nil {
			return err
		}
		var resp *http.Response
		if resp, err = http.DefaultClient.Do(req); err == nil {
			return resp.Body.Close()
		} else if !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// A patch sets fields, unless something says that it adds to them.
func MemberMute(id string) error { return deliver("PATCH", "https://example.com/members/"+id) }

func AdjustStock(id string) error { return deliver("PATCH", "https://example.com/stock/"+id) } // want "unkeyedwrite"

func CartItem(id string) error { return deliver("PATCH", "https://example.com/carts/"+id+"/add") } // want "unkeyedwrite"

// A model is asked, whatever its path, but a job is created.
type OpenAI struct{}

func (OpenAI) Ask() error { return deliver("POST", "https://example.com/v1/responses") }

func (OpenAI) CreateJob() error { return deliver("POST", "https://example.com/v1/jobs") } // want "unkeyedwrite"

func Vectors() error { return deliver("POST", "https://example.com/v3/embeddings/images") }
