package agentloop

import (
	"bytes"
	"encoding/json"
	"net/http"
)

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
}

type turn struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

func OverPlainHTTP(url string, turns []turn, lookUp func(json.RawMessage) string) ([]turn, error) {
	for { // want "agentloop: no step limit and does not notice"
		body, _ := json.Marshal(turns)
		resp, err := http.Post(url, "application/json", bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		var answer turn
		err = json.NewDecoder(resp.Body).Decode(&answer)
		resp.Body.Close()
		if err != nil {
			return nil, err
		}
		var results []block
		for _, part := range answer.Content {
			if part.Type != "tool_use" {
				continue
			}
			results = append(results, block{Type: "tool_result", ToolUseID: part.ID, Text: lookUp(part.Input)})
		}
		if turns = append(turns, answer); results == nil {
			return turns, nil
		}
		turns = append(turns, turn{Role: "user", Content: results})
	}
}
