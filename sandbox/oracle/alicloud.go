package main

import (
	"context"
	"strings"

	"github.com/gardener/gardener-extension-provider-alicloud/pkg/admission/mutator"
	constants "github.com/gardener/gardener-extension-provider-alicloud/pkg/alicloud"
	cloud "github.com/gardener/gardener-extension-provider-alicloud/pkg/alicloud/client"
	api "github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud"
	"github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud/install"
	"github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud/v1alpha1"
	"github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud/validation"
	"github.com/gardener/gardener-extension-provider-alicloud/pkg/controller/worker"
	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

type alicloud struct{}

var alicloudScheme = schemeOf(install.AddToScheme)

func (alicloud) mutate(ctx context.Context, shoot, stored *core.Shoot, profile *v1beta1.CloudProfile) error {
	binding := credentialsBinding(shoot)
	login := &corev1.Secret{ObjectMeta: named(binding.CredentialsRef.Name)}
	login.Data = map[string][]byte{constants.AccessKeyID: nil, constants.AccessKeySecret: nil}
	webhook := mutator.NewShootMutatorWithDeps(alicloudManager{garden: memoryOf(profile, binding, login)}, alicloudCloud{})
	sent, err := converted[v1beta1.Shoot](shoot)
	if err != nil {
		return err
	}
	var old client.Object
	if stored != nil {
		if old, err = converted[v1beta1.Shoot](stored); err != nil {
			return err
		}
	}
	if err := webhook.Mutate(ctx, sent, old); err != nil {
		return err
	}
	mutated, err := converted[core.Shoot](sent)
	*shoot = *mutated
	return err
}

func (alicloud) validate(shoot, stored *core.Shoot) field.ErrorList {
	var zones []api.Zone
	for _, pool := range shoot.Spec.Provider.Workers {
		for _, zone := range pool.Zones {
			zones = append(zones, api.Zone{Name: zone})
		}
	}
	problems := validation.ValidateWorkers(shoot.Spec.Provider.Workers, zones, workersPath)
	if stored == nil {
		return problems
	}
	return append(problems, validation.ValidateWorkersUpdate(stored.Spec.Provider.Workers, shoot.Spec.Provider.Workers, workersPath)...)
}

func (alicloud) deployments(ctx context.Context, seed *memory, w *extensionsv1alpha1.Worker, cluster *extensionscontroller.Cluster) (map[string][]deployment, error) {
	status := &v1alpha1.InfrastructureStatus{}
	status.VPC.SecurityGroups = []v1alpha1.SecurityGroup{{Purpose: v1alpha1.PurposeNodes, ID: "nodes"}}
	for _, pool := range w.Spec.Pools {
		for _, zone := range pool.Zones {
			status.VPC.VSwitches = append(status.VPC.VSwitches, v1alpha1.VSwitch{Purpose: v1alpha1.PurposeNodes, ID: zone, Zone: zone})
		}
		image := pool.MachineImage
		status.MachineImages = append(status.MachineImages, v1alpha1.MachineImage{Name: image.Name, Version: image.Version, ID: "image", Encrypted: pool.Volume.Encrypted})
	}
	w.Spec.InfrastructureProviderStatus = raw(alicloudScheme, status)
	decoder := serializer.NewCodecFactory(alicloudScheme).UniversalDecoder()
	delegate, err := worker.NewWorkerDelegate(seed, decoder, alicloudScheme, nil, "", w, cluster)
	if err != nil {
		return nil, err
	}
	return generate(ctx, delegate)
}

type alicloudManager struct {
	manager.Manager
	garden *memory
}

func (m alicloudManager) GetClient() client.Client    { return m.garden }
func (m alicloudManager) GetAPIReader() client.Reader { return m.garden }
func (alicloudManager) GetScheme() *runtime.Scheme    { return alicloudScheme }

type alicloudCloud struct{ cloud.ClientFactory }

func (alicloudCloud) NewECSClient(_, _, _ string) (cloud.ECS, error) {
	return alicloudImages{}, nil
}

// alicloudImages has every image. Those whose ID starts with "m-" are a customer's own, as in the real cloud.
type alicloudImages struct{ cloud.ECS }

func (alicloudImages) CheckIfImageExists(string) (bool, error) {
	return true, nil
}

func (alicloudImages) CheckIfImageOwnedByAliCloud(id string) (bool, error) {
	return !strings.HasPrefix(id, "m-"), nil
}
