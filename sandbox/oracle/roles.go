package main

import (
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	"github.com/gardener/gardener/pkg/component/garden/projectrbac"
	"github.com/gardener/gardener/pkg/component/garden/system/virtual"
	"github.com/gardener/gardener/pkg/utils/managedresources"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// gardenRoles gives the namespaces, roles and bindings that gardener-operator puts into every garden.
func gardenRoles(ctx context.Context, _ struct{}) ([]client.Object, error) {
	runtimeCluster := fake.NewClientBuilder().WithScheme(kubernetes.SeedScheme).Build()
	if err := virtual.New(runtimeCluster, "garden", virtual.Values{SeedAuthorizerEnabled: true}).Deploy(ctx); err != nil {
		return nil, err
	}
	return managedresources.GetObjects(ctx, runtimeCluster, "garden", virtual.ManagedResourceName)
}

// projectRoles gives the roles and bindings that gardener-controller-manager makes for a stored Project.
func projectRoles(ctx context.Context, project *v1beta1.Project) ([]client.Object, error) {
	created := memoryOf()
	record := func(ctx context.Context, _ client.WithWatch, object client.Object, _ ...client.CreateOption) error {
		kind, err := apiutil.GVKForObject(object, kubernetes.GardenScheme)
		if err != nil {
			return err
		}
		object.GetObjectKind().SetGroupVersionKind(kind)
		return created.Create(ctx, object)
	}
	garden := fake.NewClientBuilder().WithScheme(kubernetes.GardenScheme).WithInterceptorFuncs(interceptor.Funcs{Create: record})
	component, err := projectrbac.New(garden.Build(), project)
	if err != nil {
		return nil, err
	}
	err = component.Deploy(ctx)
	return created.objects, err
}
