import { client } from '@/api/client';
import { confirm } from '@/ui/confirm';
import { toast } from '@/ui/toast';

export const confirmRestart = () =>
  confirm({
    title: 'Restart the server?',
    description: 'Running turns get a moment to finish. The rest are taken up again afterwards.',
    submit: 'Restart',
    onSubmit: () => client.runtime.restart().then(() => toast('The server is restarting')),
  });
