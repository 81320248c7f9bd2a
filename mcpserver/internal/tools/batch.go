package tools

import (
	"encoding/json"
	"errors"
	"fmt"
)

// maxBatch bounds the results and pictures that one answer holds.
const maxBatch = 1000

type batchArgs struct {
	Calls []struct {
		Tool      string          `json:"tool"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
	} `json:"calls"`
}

type batchResult struct {
	Results []json.RawMessage `json:"results"`
}

// A batchError is the failure of the call that follows its results.
type batchError struct {
	results []json.RawMessage
	tool    string
	err     error
}

func (e *batchError) Error() string {
	return fmt.Sprintf("calls[%d] (%s): %v", len(e.results), excerpt(e.tool), e.err)
}

func (e *batchError) Unwrap() error { return e.err }

func batch(c *call, a batchArgs) (batchResult, error) {
	switch {
	case c.inBatch:
		return batchResult{}, errors.New("a batch cannot hold a batch: list its calls in the outer one")
	case len(a.Calls) > maxBatch:
		return batchResult{}, fmt.Errorf("a batch may hold %d calls, and this has %d: split it", maxBatch, len(a.Calls))
	}
	c.inBatch = true
	results := []json.RawMessage{}
	for _, next := range a.Calls {
		result, err := c.invoke(next.Tool, next.Arguments)
		if err != nil {
			return batchResult{}, &batchError{results, next.Tool, err}
		}
		results = append(results, result)
	}
	return batchResult{results}, nil
}
