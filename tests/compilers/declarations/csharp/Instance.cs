namespace Pulumi.Aws.Rds;

public class Instance
{
    public Instance(string name, InstanceArgs args, CustomResourceOptions? options = null) { }
}

public sealed class InstanceArgs
{
    // The SDK also takes an enum here.
    public Input<string> InstanceClass { get; set; } = null!;
    public Input<string>? Password { get; set; }
    public Input<string>? PasswordWo { get; set; }
    public Input<int>? PasswordWoVersion { get; set; }
}
