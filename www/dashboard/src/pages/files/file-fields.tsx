// The files of a new session.
import { Paperclip } from 'lucide-react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { PickButton } from '@/ui/drop-zone';
import { Select } from '@/ui/select';
import { AttachmentList, type Attachments } from './attachments';

const MOST_OFFERED = 200;

/** Each is mounted under its name, or in a folder of its own if that is taken. */
export function mountsOf({ ready, isUploading }: Attachments) {
  if (isUploading) throw new Error('Wait until the files are uploaded.');
  return ready.map(({ id, name }, index) => ({
    type: 'file' as const,
    file_id: id,
    mount_path: ready.findIndex((one) => one.name === name) < index ? `${id}/${name}` : name,
  }));
}

export function FileFields({ attachments }: { attachments: Attachments }) {
  const { data } = useLive({
    key: ['files', 'offered'],
    on: ['file'],
    fetch: () => client.files.list({ limit: MOST_OFFERED }),
  });
  const others = (data?.data ?? []).filter(
    (file) => !attachments.all.some(({ id }) => id === file.id),
  );

  return (
    <>
      <div className="row">
        <PickButton icon={Paperclip} onFiles={attachments.add}>
          Add files
        </PickButton>
        {others.length > 0 && (
          <Select
            label="Uploaded files"
            options={[
              { value: '', label: 'Choose an upload…' },
              ...others.map(({ id, filename }) => ({ value: id, label: filename })),
            ]}
            value=""
            onChange={(id) => others.filter((file) => file.id === id).forEach(attachments.choose)}
          />
        )}
      </div>
      <AttachmentList attachments={attachments} />
    </>
  );
}
