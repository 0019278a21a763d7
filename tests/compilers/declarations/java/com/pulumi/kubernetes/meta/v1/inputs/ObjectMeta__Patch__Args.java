package com.pulumi.kubernetes.meta.v1.inputs;

import com.pulumi.core.Output;
import java.util.Map;

public final class ObjectMeta__Patch__Args {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder annotations(Map<String, String> value);
        Builder annotations(Output<Map<String, String>> value);
        Builder labels(Map<String, String> value);
        Builder labels(Output<Map<String, String>> value);
        Builder name(String value);
        Builder name(Output<String> value);
        Builder namespace(String value);
        Builder namespace(Output<String> value);
        ObjectMeta__Patch__Args build();
    }
}
