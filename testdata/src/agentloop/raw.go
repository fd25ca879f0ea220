package agentloop

import (
	"bufio"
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

func open(url string, turns []turn) (*http.Response, error) {
	body, _ := json.Marshal(turns)
	return http.Post(url, "application/json", bytes.NewReader(body))
}

// The lines that it scans are the model's, and not a person's.
func OverEvents(url string, turns []turn, tools map[string]func(json.RawMessage) string) error {
	for range 10 { // want "agentloop: OverEvents does not notice"
		resp, err := open(url, turns)
		if err != nil {
			return err
		}
		var results []block
		for events := bufio.NewScanner(resp.Body); events.Scan(); {
			var part block
			if json.Unmarshal(events.Bytes(), &part) == nil && part.Type == "tool_use" {
				results = append(results, block{ToolUseID: part.ID, Text: tools[part.Name](part.Input)})
			}
		}
		if err := resp.Body.Close(); err != nil || results == nil {
			return err
		}
		turns = append(turns, turn{Role: "user", Content: results})
	}
	return nil
}

// Copying a call from one form to another answers nothing.
func Rewrite(url string, turns []turn, good func([]block) bool) ([]block, error) {
	for {
		resp, err := open(url, turns)
		if err != nil {
			return nil, err
		}
		var answer turn
		err = json.NewDecoder(resp.Body).Decode(&answer)
		resp.Body.Close()
		var copies []block
		for _, part := range answer.Content {
			copies = append(copies, block{ToolUseID: part.ID, Name: part.Name, Input: part.Input})
		}
		if err != nil || good(copies) {
			return copies, err
		}
		turns = append(turns, answer, turn{Role: "user"})
	}
}
