struct config { long width; [-int slave_id;-] };
