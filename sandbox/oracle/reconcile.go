package main

import (
	"context"

	"github.com/Masterminds/semver/v3"
	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/imagevector"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/apis/config/nodeagent/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig"
	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig/original/components"
	"github.com/gardener/gardener/pkg/component/extensions/worker"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	imagevectorutils "github.com/gardener/gardener/pkg/utils/imagevector"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type reconcileInput struct {
	Shoot        *v1beta1.Shoot        `json:"shoot"`
	CloudProfile *v1beta1.CloudProfile `json:"cloudProfile"`
}

type reconcileOutput struct {
	Worker *extensionsv1alpha1.Worker `json:"worker"`
	Pools  []poolOutput               `json:"pools"`
}

type poolOutput struct {
	Name string `json:"name"`
	Key  string `json:"key"`
	// InPlaceHash is empty for a pool that is updated by rolling.
	InPlaceHash string       `json:"inPlaceHash,omitempty"`
	Deployments []deployment `json:"deployments"`
}

// deployment is a pool's share in one zone.
type deployment struct {
	Name           string             `json:"name"`
	ClassName      string             `json:"className"`
	Minimum        int32              `json:"minimum"`
	Maximum        int32              `json:"maximum"`
	MaxSurge       intstr.IntOrString `json:"maxSurge"`
	MaxUnavailable intstr.IntOrString `json:"maxUnavailable"`
	Labels         map[string]string  `json:"labels"`
}

type (
	units = []extensionsv1alpha1.Unit
	files = []extensionsv1alpha1.File
)

// No hash reads a node's files, and rendering them would take most of the time.
func init() {
	operatingsystemconfig.OriginalConfigFn = func(components.Context) (units, files, error) { return nil, nil, nil }
	operatingsystemconfig.InitConfigFn = func(v1beta1.Worker, string, *v1alpha1.NodeAgentConfiguration, []byte, bool) (units, files, error) {
		return nil, nil, nil
	}
}

// reconcile gives the Worker that gardenlet writes for a stored Shoot, and what the provider extension makes of it.
func reconcile(ctx context.Context, in reconcileInput) (reconcileOutput, error) {
	seed := memoryOf()
	written, err := deployWorker(ctx, seed, in)
	if err != nil {
		return reconcileOutput{}, err
	}
	cluster := &extensionscontroller.Cluster{Shoot: in.Shoot, CloudProfile: in.CloudProfile}
	deployments, err := providerOf(written.Spec.Type).deployments(ctx, seed, written.DeepCopy(), cluster)
	if err != nil {
		return reconcileOutput{}, err
	}
	out := reconcileOutput{Worker: written}
	for _, pool := range written.Spec.Pools {
		result := poolOutput{Name: pool.Name, Key: *pool.NodeAgentSecretName, Deployments: deployments[pool.Name]}
		if helper.IsUpdateStrategyInPlace(pool.UpdateStrategy) {
			result.InPlaceHash, err = gardenerutils.CalculateWorkerPoolHashForInPlaceUpdate(
				pool.Name, pool.KubernetesVersion, pool.KubeletConfig, pool.MachineImage.Version, in.Shoot.Status.Credentials)
			if err != nil {
				return reconcileOutput{}, err
			}
		}
		out.Pools = append(out.Pools, result)
	}
	return out, nil
}

func deployWorker(ctx context.Context, seed *memory, in reconcileInput) (*extensionsv1alpha1.Worker, error) {
	spec := in.Shoot.Spec
	version, err := semver.NewVersion(spec.Kubernetes.Version)
	if err != nil {
		return nil, err
	}
	values := &worker.Values{
		Namespace:           in.Shoot.Status.TechnicalID,
		Name:                in.Shoot.Name,
		Type:                spec.Provider.Type,
		Region:              spec.Region,
		Workers:             spec.Provider.Workers,
		KubernetesVersion:   version,
		KubeletConfig:       spec.Kubernetes.Kubelet,
		MachineTypes:        in.CloudProfile.Spec.MachineTypes,
		NodeLocalDNSEnabled: helper.IsNodeLocalDNSEnabled(spec.SystemComponents),
	}
	if values.WorkerPoolNameToOperatingSystemConfigsMap, err = deployConfigs(ctx, seed, in.Shoot, values); err != nil {
		return nil, err
	}
	component := worker.New(logr.Discard(), seed, values, 0, 0, 0)
	if err := component.Deploy(ctx); err != nil {
		return nil, err
	}
	written, err := component.Get(ctx)
	if err == nil {
		written.SetGroupVersionKind(extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.WorkerResource))
	}
	return written, err
}

// deployConfigs writes the OperatingSystemConfigs, whose names are the keys, and an OS extension's user data for them.
func deployConfigs(ctx context.Context, seed *memory, shoot *v1beta1.Shoot, shared *worker.Values) (map[string]*operatingsystemconfig.OperatingSystemConfigs, error) {
	values := &operatingsystemconfig.Values{Namespace: shared.Namespace, KubernetesVersion: shared.KubernetesVersion, Workers: shared.Workers}
	values.Images = map[string]*imagevectorutils.Image{imagevector.ContainerImageNameGardenerNodeAgent: {Ref: new("node-agent")}}
	values.KubeletConfig = shared.KubeletConfig
	values.MachineTypes = shared.MachineTypes
	values.NodeLocalDNSEnabled = shared.NodeLocalDNSEnabled
	values.KubeProxyConfig = shoot.Spec.Kubernetes.KubeProxy
	if shoot.Status.Credentials != nil {
		values.CredentialsRotationStatus = shoot.Status.Credentials.Rotation
	}
	component := operatingsystemconfig.New(logr.Discard(), seed, emptySecrets{}, values, 0, 0, 0)
	if err := component.Deploy(ctx); err != nil {
		return nil, err
	}
	configs := component.WorkerPoolNameToOperatingSystemConfigsMap()
	for _, config := range configs {
		userData := &corev1.Secret{ObjectMeta: named("osc-result-" + config.Init.Object.Name)}
		userData.Data = map[string][]byte{extensionsv1alpha1.OperatingSystemConfigSecretDataKey: []byte("#!/bin/sh")}
		config.Init.SecretName = &userData.Name
		seed.objects = append(seed.objects, userData)
	}
	return configs, nil
}

type emptySecrets struct{ secretsmanager.Interface }

func (emptySecrets) Get(name string, _ ...secretsmanager.GetOption) (*corev1.Secret, bool) {
	return &corev1.Secret{ObjectMeta: named(name)}, true
}
