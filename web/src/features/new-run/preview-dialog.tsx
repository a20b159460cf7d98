import { Pencil } from "lucide-react";
import type { Run, Schemas } from "@/api/types";
import { isEditable, SchemaBrowser } from "@/features/schemas/schema-browser";
import { Button } from "@/ui/button";
import { CodeFiles } from "@/ui/code/files";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Empty } from "@/ui/states";

interface PreviewDialogProps {
  run: Run;
  onEdit: (schema: Schemas["SchemaFiles"]) => void;
  onClose: () => void;
}

export function PreviewDialog({ run, onEdit, onClose }: PreviewDialogProps) {
  return (
    <Dialog
      wide
      title="The schemas that would be used"
      description="Nothing has been timed yet. Editing a schema adds it to your files."
      onClose={onClose}
    >
      {run.schemas.length === 0 && <Empty title="No format with a schema can hold this payload" />}
      <SchemaBrowser source={{ id: run.id }} schemas={run.schemas}>
        {(schema, format) => (
          <>
            <CodeFiles files={schema.files} />
            {schema.origin !== "uploaded" && isEditable(format) && (
              <DialogActions>
                <Button icon={Pencil} onClick={() => onEdit(schema)}>
                  Edit this schema
                </Button>
              </DialogActions>
            )}
          </>
        )}
      </SchemaBrowser>
    </Dialog>
  );
}
