import { FileArchive, FolderUp } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { messageOf } from '@/api/errors';
import { refreshAll } from '@/api/queries';
import { Button } from '@/ui/button';
import { Dialog } from '@/ui/dialog';
import { DropZone, PickButton } from '@/ui/drop-zone';
import { Notice } from '@/ui/states';
import { track } from '@/ui/transfers';
import './skills.css';

/** The server would leave it out too, but only after it had been sent. */
const isOfGit = ({ name }: File) => name.split('/').includes('.git');

/** Makes a skill, or a version of the one with this id, and shows it. */
export function useUpload(skillId?: string) {
  const [, navigate] = useLocation();

  return async (all: File[]) => {
    const files = all.filter((file) => !isOfGit(file));
    const name = files[0]?.name.split('/')[0];
    if (!name) throw new Error('There is no file in that folder.');
    const id = await track('Uploading', name, async (options) =>
      skillId
        ? (await client.skills.createVersion(skillId, { files }, options)).skill_id
        : (await client.skills.create({ files }, options)).id,
    );
    refreshAll();
    if (id) navigate(`/skills/${id}`);
  };
}

export function UploadDialog({ skillId, onClose }: { skillId?: string; onClose: () => void }) {
  const upload = useUpload(skillId);
  const [{ isBusy, problem }, setState] = useState<{ isBusy?: boolean; problem?: string }>({});

  function onFiles(files: File[]) {
    setState({ isBusy: true });
    upload(files).then(onClose, (error) => setState({ problem: messageOf(error) }));
  }

  return (
    <Dialog title={skillId ? 'Upload a new version' : 'Upload a skill'} onClose={onClose}>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <DropZone label="Drop to upload" className="skill-drop" disabled={isBusy} onFiles={onFiles}>
        <p className="muted">Drop a folder that has a SKILL.md here, or a zip of one.</p>
        <div className="row">
          <PickButton folder icon={FolderUp} disabled={isBusy} onFiles={onFiles}>
            Choose a folder
          </PickButton>
          <PickButton accept=".zip,.skill" icon={FileArchive} disabled={isBusy} onFiles={onFiles}>
            Choose a zip
          </PickButton>
        </div>
      </DropZone>
      <div className="form-actions">
        <Button onClick={onClose}>Close</Button>
      </div>
    </Dialog>
  );
}
