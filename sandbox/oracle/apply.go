package main

import (
	"context"
	"sync"
	"time"

	"github.com/gardener/gardener/pkg/api"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apiserver/openapi"
	shootregistry "github.com/gardener/gardener/pkg/apiserver/registry/core/shoot"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	openapinamer "k8s.io/apiserver/pkg/endpoints/openapi"
	"k8s.io/apiserver/pkg/server"
	"k8s.io/kube-openapi/pkg/builder3"
)

type applyInput struct {
	Manifest     *unstructured.Unstructured `json:"manifest"`
	Stored       *v1beta1.Shoot             `json:"stored"`
	CloudProfile *v1beta1.CloudProfile      `json:"cloudProfile"`
	Admission    admissionSettings          `json:"admission"`
}

type applyOutput struct {
	Shoot   *v1beta1.Shoot `json:"shoot,omitempty"`
	Refusal string         `json:"refusal,omitempty"`
}

var shootKind = v1beta1.SchemeGroupVersion.WithKind("Shoot")

var fieldManager = sync.OnceValues(func() (*managedfields.FieldManager, error) {
	config := server.DefaultOpenAPIV3Config(openapi.GetOpenAPIDefinitions, openapinamer.NewDefinitionNamer(api.Scheme))
	models, err := builder3.BuildOpenAPIDefinitionsForResources(config, v1beta1.Shoot{}.OpenAPIModelName())
	if err != nil {
		return nil, err
	}
	types, err := managedfields.NewTypeConverter(models, false)
	if err != nil {
		return nil, err
	}
	scheme := api.Scheme
	return managedfields.NewDefaultFieldManager(types, scheme, scheme, scheme, shootKind, core.SchemeGroupVersion, "", nil)
})

// apply gives the Shoot that the garden stores after a forced server-side apply, or else the garden's refusal.
func apply(ctx context.Context, in applyInput) (applyOutput, error) {
	fields, err := fieldManager()
	if err != nil {
		return applyOutput{}, err
	}
	var stored *core.Shoot
	live := &core.Shoot{}
	if in.Stored != nil {
		if stored, err = converted[core.Shoot](in.Stored); err != nil {
			return applyOutput{}, err
		}
		live = stored.DeepCopy()
	}
	merged, err := fields.Apply(live, in.Manifest, "git", true)
	if err != nil {
		return applyOutput{Refusal: err.Error()}, nil
	}
	shoot := merged.(*core.Shoot)
	if err := store(ctx, shoot, stored, in); err != nil {
		return applyOutput{Refusal: err.Error()}, nil
	}
	result, err := converted[v1beta1.Shoot](shoot)
	result.SetGroupVersionKind(shootKind)
	return applyOutput{Shoot: result}, err
}

// store takes a Shoot through the API server's stages in their order. stored is nil for a new Shoot.
func store(ctx context.Context, shoot, stored *core.Shoot, in applyInput) error {
	plugins, err := pluginsFor(shoot, in.CloudProfile)
	if err != nil {
		return err
	}
	if err := plugins.mutate(ctx, shoot, stored, in.Admission); err != nil {
		return err
	}
	extension := providerOf(shoot.Spec.Provider.Type)
	if err := extension.mutate(ctx, shoot, stored, in.CloudProfile); err != nil {
		return err
	}
	strategy := shootregistry.NewStrategy(24 * time.Hour)
	if stored == nil {
		shoot.UID, shoot.ResourceVersion = "00000000-0000-4000-8000-000000000000", "1"
		strategy.PrepareForCreate(ctx, shoot)
		err = strategy.Validate(ctx, shoot).ToAggregate()
	} else {
		strategy.PrepareForUpdate(ctx, shoot, stored)
		err = strategy.ValidateUpdate(ctx, shoot, stored).ToAggregate()
	}
	if err != nil {
		return err
	}
	strategy.Canonicalize(shoot)
	if err := plugins.validate(ctx, shoot, stored); err != nil {
		return err
	}
	return extension.validate(shoot, stored).ToAggregate()
}

func converted[T any](object any) (*T, error) {
	result := new(T)
	return result, api.Scheme.Convert(object, result, nil)
}
