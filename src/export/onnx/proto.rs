//! The few messages and fields of `onnx.proto` that an export needs, under their numbers there.
//!
//! That file is proto2, where a zero that is left out counts as unset: a field that may be zero is `required`.

use prost::Message;

/// `TensorProto.DataType`
#[derive(Clone, Copy)]
pub enum Element {
    Float = 1,
    Int64 = 7,
    Double = 11,
}

/// `AttributeProto.AttributeType.INT`
pub const INTEGER_ATTRIBUTE: i32 = 2;

#[derive(Message)]
pub struct Model {
    #[prost(int64, tag = 1)]
    pub ir_version: i64,
    #[prost(string, tag = 2)]
    pub producer_name: String,
    #[prost(string, tag = 3)]
    pub producer_version: String,
    #[prost(message, required, tag = 7)]
    pub graph: Graph,
    #[prost(message, required, tag = 8)]
    pub opset_import: OperatorSet,
    #[prost(message, repeated, tag = 14)]
    pub metadata_props: Vec<Entry>,
}

#[derive(Message)]
pub struct OperatorSet {
    #[prost(string, required, tag = 1)]
    pub domain: String,
    #[prost(int64, tag = 2)]
    pub version: i64,
}

#[derive(Message)]
pub struct Entry {
    #[prost(string, tag = 1)]
    pub key: String,
    #[prost(string, required, tag = 2)]
    pub value: String,
}

#[derive(Message)]
pub struct Graph {
    #[prost(message, repeated, tag = 1)]
    pub nodes: Vec<Node>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(message, repeated, tag = 5)]
    pub initializers: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    pub inputs: Vec<ValueInfo>,
    #[prost(message, repeated, tag = 12)]
    pub outputs: Vec<ValueInfo>,
}

#[derive(Message)]
pub struct Node {
    #[prost(string, repeated, tag = 1)]
    pub inputs: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub outputs: Vec<String>,
    #[prost(string, tag = 4)]
    pub op_type: String,
    #[prost(message, optional, tag = 5)]
    pub attribute: Option<Attribute>,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(int64, required, tag = 3)]
    pub integer: i64,
    #[prost(int32, tag = 20)]
    pub kind: i32,
}

#[derive(Message)]
pub struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = 1)]
    pub dims: Vec<i64>,
    #[prost(int32, tag = 2)]
    pub data_type: i32,
    #[prost(string, tag = 8)]
    pub name: String,
    /// Little-endian.
    #[prost(bytes = "vec", tag = 9)]
    pub raw_data: Vec<u8>,
}

#[derive(Message)]
pub struct ValueInfo {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(message, required, tag = 2)]
    pub kind: Type,
}

#[derive(Message)]
pub struct Type {
    #[prost(message, required, tag = 1)]
    pub tensor_type: TensorType,
}

#[derive(Message)]
pub struct TensorType {
    #[prost(int32, tag = 1)]
    pub elem_type: i32,
    #[prost(message, required, tag = 2)]
    pub shape: Shape,
}

#[derive(Message)]
pub struct Shape {
    #[prost(message, repeated, tag = 1)]
    pub dims: Vec<Dimension>,
}

/// Either a size or a name.
#[derive(Message)]
pub struct Dimension {
    #[prost(int64, optional, tag = 1)]
    pub size: Option<i64>,
    #[prost(string, optional, tag = 2)]
    pub name: Option<String>,
}
