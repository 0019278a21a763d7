import * as k8s from "@pulumi/kubernetes";

const claim = new k8s.core.v1.PersistentVolumeClaim("uploads", {
  metadata: {
    annotations: { "pulumi.com/waitFor": "jsonpath={.status.phase}=bound" },
  },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "10Gi" } } },
});

new k8s.batch.v1.Job(
  "import",
  {
    metadata: {
      annotations: {
        // The provider in package.json cuts this in two at the `!=`.
        "pulumi.com/waitFor": "jsonpath={.status.conditions[?(@.type!='Suspended')].status}=True",
      },
    },
    spec: {
      template: {
        spec: {
          restartPolicy: "Never",
          containers: [{ name: "import", image: "shop/import:1.4.2" }],
          volumes: [{ name: "uploads", persistentVolumeClaim: { claimName: claim.metadata.name } }],
        },
      },
    },
  },
  { customTimeouts: { create: "1 hour" } },
);
