import { defineKind, type Kind, kinds } from "../../../cluster/kinds";
import type { MigrationWorkload } from "../plan/workload";

export const jobKind = defineKind("batch/v1", "Job");
export const claimKind = defineKind("v1", "PersistentVolumeClaim");
export const volumeKind = defineKind("v1", "PersistentVolume");
export const networkPolicyKind = defineKind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");
export const druidEtcdKind = defineKind("druid.gardener.cloud/v1alpha1", "Etcd");

export const hpaKind = defineKind("autoscaling/v2", "HorizontalPodAutoscaler");
export const vpaKind = defineKind("autoscaling.k8s.io/v1", "VerticalPodAutoscaler");

export const webhookKinds: readonly Kind[] = ["Validating", "Mutating"].map((sort) =>
  defineKind("admissionregistration.k8s.io/v1", `${sort}WebhookConfiguration`),
);

export const workloadKinds: Readonly<Record<MigrationWorkload["kind"], Kind>> = {
  Deployment: kinds.deployment,
  StatefulSet: kinds.statefulSet,
  Etcd: druidEtcdKind,
};

export const autoscalerKinds: readonly Kind[] = [hpaKind, vpaKind, defineKind("autoscaling.k8s.io/v1alpha1", "Hvpa")];

/** All that a retirement ever deletes, in its order. Volumes and cluster-wide objects are not among them. */
export const retirableKinds: readonly Kind[] = [
  ...autoscalerKinds,
  kinds.deployment,
  druidEtcdKind,
  kinds.statefulSet,
  defineKind("networking.k8s.io/v1", "Ingress", "ingresses"),
  kinds.service,
  defineKind("policy/v1", "PodDisruptionBudget"),
  networkPolicyKind,
  defineKind("rbac.authorization.k8s.io/v1", "RoleBinding"),
  defineKind("rbac.authorization.k8s.io/v1", "Role"),
  defineKind("v1", "ServiceAccount"),
  kinds.configMap,
  kinds.secret,
];
