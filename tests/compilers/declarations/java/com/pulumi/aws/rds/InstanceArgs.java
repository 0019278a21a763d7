package com.pulumi.aws.rds;

import com.pulumi.core.Output;

public final class InstanceArgs {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder instanceClass(String value);
        Builder password(String value);
        Builder password(Output<String> value);
        Builder passwordWo(String value);
        Builder passwordWo(Output<String> value);
        Builder passwordWoVersion(Integer value);
        Builder passwordWoVersion(Output<Integer> value);
        InstanceArgs build();
    }
}
