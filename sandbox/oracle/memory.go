package main

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// memory stands in for a cluster of one namespace. controller-runtime's fake client would take most of a run's time.
type memory struct {
	client.Client
	lock    sync.Mutex
	objects []client.Object
}

func memoryOf(objects ...client.Object) *memory {
	return &memory{objects: objects}
}

func (m *memory) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	m.lock.Lock()
	defer m.lock.Unlock()
	for _, object := range m.objects {
		if reflect.TypeOf(object) == reflect.TypeOf(into) && object.GetName() == key.Name {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(object.DeepCopyObject()).Elem())
			return nil
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: reflect.TypeOf(into).Elem().Name()}, key.Name)
}

func (m *memory) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.objects = append(m.objects, object)
	return nil
}

func (m *memory) Status() client.SubResourceWriter {
	return echoedStatus{}
}

// echoedStatus stores nothing, and hands the object back as a server would: with embedded objects as JSON text.
type echoedStatus struct{ client.SubResourceWriter }

func (echoedStatus) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.SubResourcePatchOption) error {
	text, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, object)
}
