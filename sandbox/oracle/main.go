// The oracle answers questions with Gardener's own code. It reads one JSON request a line from standard input and
// writes one JSON answer a line, until its input ends. oracle.ts is its client.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	apiserverfeatures "github.com/gardener/gardener/pkg/apiserver/features"
	"github.com/gardener/gardener/pkg/features"
	"github.com/go-logr/logr"
	runtimelog "sigs.k8s.io/controller-runtime/pkg/log"
)

type request struct {
	Question string          `json:"question"`
	Input    json.RawMessage `json:"input"`
}

type answer struct {
	Output any    `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`
}

var questions = map[string]func(json.RawMessage) (any, error){
	"apply":        withInput(apply),
	"reconcile":    withInput(reconcile),
	"gardenRoles":  withInput(gardenRoles),
	"projectRoles": withInput(projectRoles),
}

func main() {
	// Keys hash times as text in the local zone, and gardenlet's container runs in UTC.
	time.Local = time.UTC
	runtimelog.SetLogger(logr.Discard())
	apiserverfeatures.RegisterFeatureGates()
	if err := features.DefaultFeatureGate.Set("InPlaceNodeUpdates=true,VersionClassificationLifecycle=true"); err != nil {
		log.Fatal(err)
	}
	if err := serve(json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func serve(requests *json.Decoder, answers *json.Encoder) error {
	for {
		var next request
		if err := requests.Decode(&next); err != nil {
			return err
		}
		if err := answers.Encode(respond(next)); err != nil {
			return err
		}
	}
}

func respond(to request) (result answer) {
	// Gardener's functions trust their input, and one bad Shoot must not end the answers for all the others.
	defer func() {
		if cause := recover(); cause != nil {
			result = answer{Error: fmt.Sprint("panic: ", cause)}
		}
	}()
	handle, known := questions[to.Question]
	if !known {
		return answer{Error: fmt.Sprintf("unknown question %q", to.Question)}
	}
	output, err := handle(to.Input)
	if err != nil {
		return answer{Error: err.Error()}
	}
	return answer{Output: output}
}

func withInput[In, Out any](handle func(context.Context, In) (Out, error)) func(json.RawMessage) (any, error) {
	return func(text json.RawMessage) (any, error) {
		var input In
		if err := json.Unmarshal(text, &input); err != nil {
			return nil, err
		}
		return handle(context.Background(), input)
	}
}
