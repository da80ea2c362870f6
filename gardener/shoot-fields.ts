// Written by `npm run shoot-fields` from the OpenAPI definitions of Gardener 1.47.0 to 1.155.2.

/** The fields of each block of a Shoot, or of a list's entries. What has no row is a value, a map or an extension's. */
export const SHOOT_FIELDS: Readonly<Record<string, string>> = {
  "": "apiVersion kind metadata spec status",
  metadata:
    "annotations clusterName creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers generateName generation labels managedFields name namespace ownerReferences resourceVersion selfLink uid",
  spec: "accessRestrictions addons cloudProfile cloudProfileName controlPlane credentialsBindingName dns exposureClassName extensions hibernation kubernetes maintenance monitoring networking provider purpose region resources schedulerName secretBindingName seedName seedSelector systemComponents tolerations",
  "spec.accessRestrictions": "name options",
  "spec.addons": "kubernetesDashboard nginxIngress",
  "spec.addons.kubernetesDashboard": "authenticationMode enabled",
  "spec.addons.nginxIngress": "config enabled externalTrafficPolicy loadBalancerSourceRanges",
  "spec.cloudProfile": "kind name",
  "spec.controlPlane": "highAvailability zones",
  "spec.controlPlane.highAvailability": "failureTolerance",
  "spec.controlPlane.highAvailability.failureTolerance": "type",
  "spec.dns": "domain providers",
  "spec.dns.providers": "credentialsRef domains primary secretName type zones",
  "spec.dns.providers.credentialsRef": "apiVersion kind name",
  "spec.dns.providers.domains": "exclude include",
  "spec.dns.providers.zones": "exclude include",
  "spec.extensions": "disabled providerConfig type",
  "spec.hibernation": "enabled schedules",
  "spec.hibernation.schedules": "end location start",
  "spec.kubernetes":
    "allowPrivilegedContainers clusterAutoscaler enableStaticTokenKubeconfig etcd kubeAPIServer kubeControllerManager kubeProxy kubeScheduler kubelet version verticalPodAutoscaler",
  "spec.kubernetes.clusterAutoscaler":
    "autoscaling emitPerNodeGroupMetrics expander ignoreDaemonsetsUtilization ignoreTaints initialNodeGroupBackoffDuration maxBinpackingTime maxDrainParallelism maxEmptyBulkDelete maxGracefulTerminationSeconds maxNodeGroupBackoffDuration maxNodeProvisionTime maxScaleDownParallelism newPodScaleUpDelay nodeGroupBackoffResetTimeout scaleDownDelayAfterAdd scaleDownDelayAfterDelete scaleDownDelayAfterFailure scaleDownUnneededTime scaleDownUtilizationThreshold scanInterval startupTaints statusTaints verbosity",
  "spec.kubernetes.clusterAutoscaler.autoscaling": "minAllowed",
  "spec.kubernetes.etcd": "events main",
  "spec.kubernetes.etcd.events": "autoscaling",
  "spec.kubernetes.etcd.events.autoscaling": "minAllowed",
  "spec.kubernetes.etcd.main": "autoscaling",
  "spec.kubernetes.etcd.main.autoscaling": "minAllowed",
  "spec.kubernetes.kubeAPIServer":
    "admissionPlugins apiAudiences auditConfig autoscaling defaultNotReadyTolerationSeconds defaultUnreachableTolerationSeconds enableAnonymousAuthentication enableBasicAuthentication encryptionConfig eventTTL featureGates logging oidcConfig requests runtimeConfig serviceAccountConfig structuredAuthentication structuredAuthorization tlsMinVersion watchCacheSizes",
  "spec.kubernetes.kubeAPIServer.admissionPlugins": "config disabled kubeconfigSecretName name",
  "spec.kubernetes.kubeAPIServer.auditConfig": "auditPolicy",
  "spec.kubernetes.kubeAPIServer.auditConfig.auditPolicy": "configMapRef",
  "spec.kubernetes.kubeAPIServer.auditConfig.auditPolicy.configMapRef":
    "apiVersion fieldPath kind name namespace resourceVersion uid",
  "spec.kubernetes.kubeAPIServer.autoscaling": "minAllowed",
  "spec.kubernetes.kubeAPIServer.encryptionConfig": "provider resources",
  "spec.kubernetes.kubeAPIServer.encryptionConfig.provider": "type",
  "spec.kubernetes.kubeAPIServer.logging": "httpAccessVerbosity verbosity",
  "spec.kubernetes.kubeAPIServer.oidcConfig":
    "caBundle clientAuthentication clientID groupsClaim groupsPrefix issuerURL requiredClaims signingAlgs usernameClaim usernamePrefix",
  "spec.kubernetes.kubeAPIServer.oidcConfig.clientAuthentication": "extraConfig secret",
  "spec.kubernetes.kubeAPIServer.requests": "maxMutatingInflight maxNonMutatingInflight",
  "spec.kubernetes.kubeAPIServer.serviceAccountConfig":
    "acceptedIssuers extendTokenExpiration issuer maxTokenExpiration signingKeySecretName",
  "spec.kubernetes.kubeAPIServer.serviceAccountConfig.signingKeySecretName": "name",
  "spec.kubernetes.kubeAPIServer.structuredAuthentication": "configMapName",
  "spec.kubernetes.kubeAPIServer.structuredAuthorization": "configMapName kubeconfigs",
  "spec.kubernetes.kubeAPIServer.structuredAuthorization.kubeconfigs": "authorizerName secretName",
  "spec.kubernetes.kubeAPIServer.watchCacheSizes": "default resources",
  "spec.kubernetes.kubeAPIServer.watchCacheSizes.resources": "apiGroup resource size",
  "spec.kubernetes.kubeControllerManager":
    "featureGates horizontalPodAutoscaler nodeCIDRMaskSize nodeCIDRMaskSizeIPv6 nodeMonitorGracePeriod podEvictionTimeout",
  "spec.kubernetes.kubeControllerManager.horizontalPodAutoscaler":
    "cpuInitializationPeriod downscaleStabilization initialReadinessDelay syncPeriod tolerance",
  "spec.kubernetes.kubeProxy": "enabled featureGates mode",
  "spec.kubernetes.kubeScheduler": "featureGates kubeMaxPDVols profile",
  "spec.kubernetes.kubelet":
    "containerLogMaxFiles containerLogMaxSize cpuCFSQuota cpuManagerPolicy evictionHard evictionMaxPodGracePeriod evictionMinimumReclaim evictionPressureTransitionPeriod evictionSoft evictionSoftGracePeriod failSwapOn featureGates imageGCHighThresholdPercent imageGCLowThresholdPercent imageMaximumGCAge imageMinimumGCAge imagePullCredentialsVerificationPolicy imagePullProgressDeadline kubeReserved maxParallelImagePulls maxPods memorySwap podPidsLimit preloadedImagesVerificationAllowlist protectKernelDefaults registryBurst registryPullQPS seccompDefault serializeImagePulls singleProcessOOMKill streamingConnectionIdleTimeout systemReserved",
  "spec.kubernetes.kubelet.evictionHard":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.kubernetes.kubelet.evictionMinimumReclaim":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.kubernetes.kubelet.evictionSoft":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.kubernetes.kubelet.evictionSoftGracePeriod":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.kubernetes.kubelet.kubeReserved": "cpu ephemeralStorage memory pid",
  "spec.kubernetes.kubelet.memorySwap": "swapBehavior",
  "spec.kubernetes.kubelet.systemReserved": "cpu ephemeralStorage memory pid",
  "spec.kubernetes.verticalPodAutoscaler":
    "cpuHistogramDecayHalfLife enabled evictAfterOOMThreshold evictionRateBurst evictionRateLimit evictionTolerance featureGates maxAllowed memoryAggregationInterval memoryAggregationIntervalCount memoryHistogramDecayHalfLife recommendationLowerBoundCPUPercentile recommendationLowerBoundMemoryPercentile recommendationMarginFraction recommendationUpperBoundCPUPercentile recommendationUpperBoundMemoryPercentile recommenderInterval recommenderUpdateWorkerCount targetCPUPercentile targetMemoryPercentile updaterInterval",
  "spec.maintenance": "autoRotation autoUpdate confineSpecUpdateRollout timeWindow",
  "spec.maintenance.autoRotation": "credentials",
  "spec.maintenance.autoRotation.credentials": "etcdEncryptionKey observability sshKeypair",
  "spec.maintenance.autoRotation.credentials.etcdEncryptionKey": "rotationPeriod",
  "spec.maintenance.autoRotation.credentials.observability": "rotationPeriod",
  "spec.maintenance.autoRotation.credentials.sshKeypair": "rotationPeriod",
  "spec.maintenance.autoUpdate": "kubernetesVersion machineImageVersion",
  "spec.maintenance.timeWindow": "begin end",
  "spec.monitoring": "alerting",
  "spec.monitoring.alerting": "emailReceivers",
  "spec.networking": "ipFamilies nodes pods providerConfig services type",
  "spec.provider": "controlPlaneConfig infrastructureConfig type workers workersSettings",
  "spec.provider.workers":
    "annotations caBundle clusterAutoscaler controlPlane cri dataVolumes kubeletDataVolumeName kubernetes labels machine machineControllerManager maxSurge maxUnavailable maximum minimum name priority providerConfig sysctls systemComponents taints updateStrategy volume zones",
  "spec.provider.workers.clusterAutoscaler":
    "maxNodeProvisionTime scaleDownGpuUtilizationThreshold scaleDownUnneededTime scaleDownUnreadyTime scaleDownUtilizationThreshold",
  "spec.provider.workers.controlPlane": "backup exposure loadBalancerServices",
  "spec.provider.workers.controlPlane.backup": "credentialsRef provider providerConfig region secretRef",
  "spec.provider.workers.controlPlane.backup.credentialsRef":
    "apiVersion fieldPath kind name namespace resourceVersion uid",
  "spec.provider.workers.controlPlane.backup.secretRef": "name namespace",
  "spec.provider.workers.controlPlane.exposure": "dns extension",
  "spec.provider.workers.controlPlane.exposure.extension": "providerConfig type",
  "spec.provider.workers.controlPlane.loadBalancerServices": "annotations class externalTrafficPolicy proxyProtocol",
  "spec.provider.workers.controlPlane.loadBalancerServices.proxyProtocol": "allowed",
  "spec.provider.workers.cri": "containerRuntimes name",
  "spec.provider.workers.cri.containerRuntimes": "providerConfig type",
  "spec.provider.workers.dataVolumes": "encrypted name size type",
  "spec.provider.workers.kubernetes": "kubelet version",
  "spec.provider.workers.kubernetes.kubelet":
    "containerLogMaxFiles containerLogMaxSize cpuCFSQuota cpuManagerPolicy evictionHard evictionMaxPodGracePeriod evictionMinimumReclaim evictionPressureTransitionPeriod evictionSoft evictionSoftGracePeriod failSwapOn featureGates imageGCHighThresholdPercent imageGCLowThresholdPercent imageMaximumGCAge imageMinimumGCAge imagePullCredentialsVerificationPolicy imagePullProgressDeadline kubeReserved maxParallelImagePulls maxPods memorySwap podPidsLimit preloadedImagesVerificationAllowlist protectKernelDefaults registryBurst registryPullQPS seccompDefault serializeImagePulls singleProcessOOMKill streamingConnectionIdleTimeout systemReserved",
  "spec.provider.workers.kubernetes.kubelet.evictionHard":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.provider.workers.kubernetes.kubelet.evictionMinimumReclaim":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.provider.workers.kubernetes.kubelet.evictionSoft":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.provider.workers.kubernetes.kubelet.evictionSoftGracePeriod":
    "imageFSAvailable imageFSInodesFree memoryAvailable nodeFSAvailable nodeFSInodesFree",
  "spec.provider.workers.kubernetes.kubelet.kubeReserved": "cpu ephemeralStorage memory pid",
  "spec.provider.workers.kubernetes.kubelet.memorySwap": "swapBehavior",
  "spec.provider.workers.kubernetes.kubelet.systemReserved": "cpu ephemeralStorage memory pid",
  "spec.provider.workers.machine": "architecture image type",
  "spec.provider.workers.machine.image": "name providerConfig version",
  "spec.provider.workers.machineControllerManager":
    "autoPreserveFailedMachineMax disableHealthTimeout inPlaceUpdateTimeout machineCreationTimeout machineDrainTimeout machineHealthTimeout machinePreserveTimeout maxEvictRetries nodeConditions",
  "spec.provider.workers.systemComponents": "allow",
  "spec.provider.workers.taints": "effect key timeAdded value",
  "spec.provider.workers.volume": "encrypted name size type",
  "spec.provider.workersSettings": "sshAccess sysctls",
  "spec.provider.workersSettings.sshAccess": "enabled",
  "spec.resources": "name resourceRef",
  "spec.resources.resourceRef": "apiVersion kind name",
  "spec.seedSelector": "matchExpressions matchLabels providerTypes",
  "spec.seedSelector.matchExpressions": "key operator values",
  "spec.systemComponents": "coreDNS nodeLocalDNS",
  "spec.systemComponents.coreDNS": "autoscaling rewriting",
  "spec.systemComponents.coreDNS.autoscaling": "mode",
  "spec.systemComponents.coreDNS.rewriting": "commonSuffixes",
  "spec.systemComponents.nodeLocalDNS":
    "disableForwardToUpstreamDNS enabled forceTCPToClusterDNS forceTCPToUpstreamDNS",
  "spec.tolerations": "key value",
};
