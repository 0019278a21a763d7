package com.pulumi.kubernetes.helm.v3;

public final class ReleaseArgs {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder chart(String value);
        Builder skipAwait(Boolean value);
        Builder waitForJobs(Boolean value);
        Builder timeout(Integer value);
        Builder values(java.util.Map<String, Object> values);
        ReleaseArgs build();
    }
}
