package main

import (
	"context"
	"errors"
	"sync"

	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	"github.com/gardener/gardener/pkg/apiserver/admission/initializer"
	coreinformers "github.com/gardener/gardener/pkg/client/core/informers/externalversions"
	securityinformers "github.com/gardener/gardener/pkg/client/security/informers/externalversions"
	"github.com/gardener/gardener/plugin/pkg/shoot/mutator"
	"github.com/gardener/gardener/plugin/pkg/shoot/nodelocaldns"
	"github.com/gardener/gardener/plugin/pkg/shoot/resourcereservation"
	"github.com/gardener/gardener/plugin/pkg/shoot/validator"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	kubeinformers "k8s.io/client-go/informers"
	"k8s.io/utils/ptr"
)

type admissionSettings struct {
	// ResourceReservation is "static", "gke" or "off".
	ResourceReservation   string `json:"resourceReservation"`
	NodeLocalDNSByDefault bool   `json:"nodeLocalDnsByDefault"`
}

// plugins are those of gardener-apiserver's admission plugins that fill in or check what nodes are made from.
// Their informers never run: pluginsFor puts the objects into their stores.
type plugins struct {
	core         coreinformers.SharedInformerFactory
	security     securityinformers.SharedInformerFactory
	mutator      admission.MutationInterface
	reservations map[string]admission.MutationInterface
	validator    *validator.ValidateShoot
}

var sharedPlugins = sync.OnceValue(func() *plugins {
	p := &plugins{
		core:     coreinformers.NewSharedInformerFactory(nil, 0),
		security: securityinformers.NewSharedInformerFactory(nil, 0),
		mutator:  mutator.New(),
		reservations: map[string]admission.MutationInterface{
			"static": resourcereservation.New(false, labels.Everything()),
			"gke":    resourcereservation.New(true, labels.Everything()),
		},
		validator: validator.New(),
	}
	for _, plugin := range []any{p.mutator, p.reservations["static"], p.reservations["gke"], p.validator} {
		plugin.(initializer.WantsCoreInformerFactory).SetCoreInformerFactory(p.core)
		plugin.(interface{ AssignReadyFunc(admission.ReadyFunc) }).AssignReadyFunc(func() bool { return true })
	}
	p.validator.SetSecurityInformerFactory(p.security)
	p.validator.SetKubeInformerFactory(kubeinformers.NewSharedInformerFactory(nil, 0))
	p.validator.SetAuthorizer(authorizerfactory.NewAlwaysAllowAuthorizer())
	return p
})

// pluginsFor gives the plugins a garden that holds the profile, and the Shoot's project and credentials.
func pluginsFor(shoot *core.Shoot, profile *v1beta1.CloudProfile) (*plugins, error) {
	p := sharedPlugins()
	project := &v1beta1.Project{ObjectMeta: named("oracle"), Spec: v1beta1.ProjectSpec{Namespace: &shoot.Namespace}}
	binding := credentialsBinding(shoot)
	return p, errors.Join(
		p.core.Core().V1beta1().CloudProfiles().Informer().GetStore().Replace([]any{profile}, ""),
		p.core.Core().V1beta1().Projects().Informer().GetStore().Replace([]any{project}, ""),
		p.security.Security().V1alpha1().CredentialsBindings().Informer().GetStore().Replace([]any{binding}, ""),
	)
}

func (p *plugins) mutate(ctx context.Context, shoot, stored *core.Shoot, settings admissionSettings) error {
	var chain []admission.Interface
	if settings.NodeLocalDNSByDefault {
		chain = append(chain, nodelocaldns.New())
	}
	chain = append(chain, p.mutator)
	if reservation, on := p.reservations[settings.ResourceReservation]; on {
		chain = append(chain, reservation)
	}
	return admission.NewChainHandler(chain...).Admit(ctx, attributes(shoot, stored), nil)
}

func (p *plugins) validate(ctx context.Context, shoot, stored *core.Shoot) error {
	return p.validator.Validate(ctx, attributes(shoot, stored), nil)
}

func attributes(shoot, stored *core.Shoot) admission.Attributes {
	var old runtime.Object
	operation := admission.Create
	if stored != nil {
		old, operation = stored, admission.Update
	}
	resource := v1beta1.SchemeGroupVersion.WithResource("shoots")
	who := &user.DefaultInfo{Name: "oracle"}
	return admission.NewAttributesRecord(shoot, old, shootKind, shoot.Namespace, shoot.Name, resource, "", operation, nil, false, who)
}

func credentialsBinding(shoot *core.Shoot) *securityv1alpha1.CredentialsBinding {
	binding := &securityv1alpha1.CredentialsBinding{ObjectMeta: named(ptr.Deref(shoot.Spec.CredentialsBindingName, ""))}
	binding.Namespace = shoot.Namespace
	binding.Provider.Type = shoot.Spec.Provider.Type
	binding.CredentialsRef.Name = binding.Name
	return binding
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name}
}
