package main

import (
	"context"
	"fmt"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/extensions/pkg/controller/worker"
	"github.com/gardener/gardener/extensions/pkg/controller/worker/genericactuator"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// provider is an extension's admission webhooks and worker controller, on a made-up cloud.
type provider interface {
	mutate(ctx context.Context, shoot, stored *core.Shoot, profile *v1beta1.CloudProfile) error
	validate(shoot, stored *core.Shoot) field.ErrorList
	// deployments are by pool name, in the order of the pool's zones.
	deployments(context.Context, *memory, *extensionsv1alpha1.Worker, *extensionscontroller.Cluster) (map[string][]deployment, error)
}

var workersPath = field.NewPath("spec", "provider", "workers")

func providerOf(name string) provider {
	switch name {
	case "openstack":
		return openstack{}
	case "alicloud":
		return alicloud{}
	default:
		return plainProvider{}
	}
}

// plainProvider adds nothing to Gardener's hash. That is exact for the provider `local`, and a stand-in for the others.
type plainProvider struct{}

func (plainProvider) mutate(context.Context, *core.Shoot, *core.Shoot, *v1beta1.CloudProfile) error {
	return nil
}

func (plainProvider) validate(_, _ *core.Shoot) field.ErrorList {
	return nil
}

func (plainProvider) deployments(_ context.Context, _ *memory, w *extensionsv1alpha1.Worker, cluster *extensionscontroller.Cluster) (map[string][]deployment, error) {
	result := map[string][]deployment{}
	for _, pool := range w.Spec.Pools {
		hash, err := worker.WorkerPoolHash(pool, cluster, nil, nil)
		if err != nil {
			return nil, err
		}
		zones := int32(max(len(pool.Zones), 1))
		for zone := range zones {
			name := fmt.Sprintf("%s-%s-z%d", w.Namespace, pool.Name, zone+1)
			result[pool.Name] = append(result[pool.Name], deployment{
				Name:           name,
				ClassName:      name + "-" + hash,
				Minimum:        worker.DistributeOverZones(zone, pool.Minimum, zones),
				Maximum:        worker.DistributeOverZones(zone, pool.Maximum, zones),
				MaxSurge:       worker.DistributePositiveIntOrPercent(zone, pool.MaxSurge, zones, pool.Maximum),
				MaxUnavailable: worker.DistributePositiveIntOrPercent(zone, pool.MaxUnavailable, zones, pool.Minimum),
				Labels:         pool.Labels,
			})
		}
	}
	return result, nil
}

// generate runs an extension's worker controller up to the point where it would write to the seed.
func generate(ctx context.Context, delegate genericactuator.WorkerDelegate) (map[string][]deployment, error) {
	if err := delegate.PreReconcileHook(ctx); err != nil {
		return nil, err
	}
	wanted, err := delegate.GenerateMachineDeployments(ctx)
	result := map[string][]deployment{}
	for _, it := range wanted {
		entry := deployment{Name: it.Name, ClassName: it.ClassName, Minimum: it.Minimum, Maximum: it.Maximum, Labels: it.Labels}
		if rolling := it.Strategy.RollingUpdate; rolling != nil {
			entry.MaxSurge, entry.MaxUnavailable = *rolling.MaxSurge, *rolling.MaxUnavailable
		} else {
			entry.MaxSurge, entry.MaxUnavailable = *it.Strategy.InPlaceUpdate.MaxSurge, *it.Strategy.InPlaceUpdate.MaxUnavailable
		}
		result[it.PoolName] = append(result[it.PoolName], entry)
	}
	return result, err
}

func schemeOf(install func(*runtime.Scheme) error) *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(install(scheme))
	return scheme
}

// raw is one of an extension's own objects, as a field of Gardener's holds it.
func raw(scheme *runtime.Scheme, object runtime.Object) *runtime.RawExtension {
	kinds, _, err := scheme.ObjectKinds(object)
	utilruntime.Must(err)
	object.GetObjectKind().SetGroupVersionKind(kinds[0])
	text, err := runtime.RawExtension{Object: object}.MarshalJSON()
	utilruntime.Must(err)
	return &runtime.RawExtension{Raw: text}
}
