package main

import (
	"context"

	api "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack"
	"github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/install"
	"github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/v1alpha1"
	"github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/validation"
	"github.com/gardener/gardener-extension-provider-openstack/pkg/controller/worker"
	"github.com/gardener/gardener-extension-provider-openstack/pkg/openstack/client"
	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/pkg/apis/core"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servergroups"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// openstack keeps plainProvider's mutate, since its own mutating webhook leaves the pools alone.
type openstack struct{ plainProvider }

var openstackScheme = schemeOf(install.AddToScheme)

func (openstack) validate(shoot, stored *core.Shoot) field.ErrorList {
	offered := &api.CloudProfileConfig{ServerGroupPolicies: []string{"affinity", "soft-affinity", "anti-affinity", "soft-anti-affinity"}}
	problems := validation.ValidateWorkers(shoot.Spec.Provider.Workers, offered, workersPath)
	if stored == nil {
		return problems
	}
	return append(problems, validation.ValidateWorkersUpdate(stored.Spec.Provider.Workers, shoot.Spec.Provider.Workers, workersPath)...)
}

func (openstack) deployments(ctx context.Context, seed *memory, w *extensionsv1alpha1.Worker, cluster *extensionscontroller.Cluster) (map[string][]deployment, error) {
	w.Spec.InfrastructureProviderStatus = raw(openstackScheme, &v1alpha1.InfrastructureStatus{
		SecurityGroups: []v1alpha1.SecurityGroup{{Purpose: v1alpha1.PurposeNodes, Name: "nodes"}},
		Networks:       v1alpha1.NetworkStatus{Subnets: []v1alpha1.Subnet{{Purpose: v1alpha1.PurposeNodes, ID: "nodes"}}},
	})
	// The extension falls back on the images in the Worker's status, so any profile will do.
	status := &v1alpha1.WorkerStatus{}
	for _, pool := range w.Spec.Pools {
		image := pool.MachineImage
		status.MachineImages = append(status.MachineImages, v1alpha1.MachineImage{Name: image.Name, Version: image.Version, ID: "image", Architecture: pool.Architecture})
	}
	w.Status.ProviderStatus = raw(openstackScheme, status)
	cluster.CloudProfile.Spec.ProviderConfig = raw(openstackScheme, &v1alpha1.CloudProfileConfig{})
	delegate, err := worker.NewWorkerDelegate(seed, openstackScheme, nil, w, cluster, openstackCloud{})
	if err != nil {
		return nil, err
	}
	return generate(ctx, delegate)
}

type openstackCloud struct{ client.Factory }

func (openstackCloud) Compute(...client.Option) (client.Compute, error) {
	return openstackCompute{}, nil
}

// openstackCompute gives a server group its name as ID. The extension finds a group again by its name, which holds
// the pool and the policy, so the ID stays exactly when a real one would.
type openstackCompute struct{ client.Compute }

func (openstackCompute) ListServerGroups(context.Context) ([]servergroups.ServerGroup, error) {
	return nil, nil
}

func (openstackCompute) CreateServerGroup(_ context.Context, name, policy string) (*servergroups.ServerGroup, error) {
	return &servergroups.ServerGroup{ID: name, Name: name, Policies: []string{policy}}, nil
}
