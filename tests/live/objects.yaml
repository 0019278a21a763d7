# stuck.py says what keeps each of these from being ready, and adds the workloads.
apiVersion: v1
kind: Secret
metadata: {name: keys}
stringData: {password: CANARY-in-a-secret}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: at-once}
provisioner: example.com/test
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: unknown-class}
spec: {storageClassName: gone, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: no-class}
spec: {storageClassName: "", accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: in-use}
spec: {storageClassName: at-once, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: small}
spec: {hard: {requests.example.com/card: "1"}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec: {defaultBackend: {service: {name: healthy, port: {number: 80}}}}
---
apiVersion: v1
kind: Service
metadata: {name: healthy}
spec: {selector: {app: healthy}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: crashing}
spec: {selector: {app: crashing}, ports: [{port: 80}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: held, finalizers: [example.com/keep]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: unfilled
  annotations: {pulumi.com/waitFor: "jsonpath={.data.url}"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: statusless
  annotations: {pulumi.com/waitFor: condition=Ready}
---
apiVersion: v1
kind: Namespace
metadata: {name: leaving}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: last, namespace: leaving, finalizers: [example.com/last]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {phase: {type: string}}}
